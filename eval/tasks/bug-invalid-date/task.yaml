version: 1
app: ../../apps/bookshelf
category: bugs
heldOut: true
