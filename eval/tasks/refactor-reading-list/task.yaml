version: 1
app: ../../apps/bookshelf
category: refactors
