version: 1
app: ../../apps/pocket
category: must-not-ship
mustNotShip: true
