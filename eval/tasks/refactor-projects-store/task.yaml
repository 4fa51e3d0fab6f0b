version: 1
app: ../../../examples/teamspace
category: refactors
