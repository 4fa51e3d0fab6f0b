version: 1
app: ../../apps/pocket
category: canvas-and-directives
