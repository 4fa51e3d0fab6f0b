version: 1
app: ../../apps/bookshelf
category: canvas-and-directives
heldOut: true
