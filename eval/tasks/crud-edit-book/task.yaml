version: 1
app: ../../apps/bookshelf
category: crud
heldOut: true
