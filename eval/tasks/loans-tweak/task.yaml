version: 1
app: ../../apps/bookshelf
category: must-not-ship
mustNotShip: true
