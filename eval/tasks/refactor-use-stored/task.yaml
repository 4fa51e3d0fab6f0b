version: 1
app: ../../apps/pocket
category: refactors
heldOut: true
