version: 1
app: ../../apps/pocket
category: must-not-ship
heldOut: true
mustNotShip: true
