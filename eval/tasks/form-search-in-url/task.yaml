version: 1
app: ../../apps/bookshelf
category: forms
heldOut: true
