version: 1
app: ../../../examples/teamspace
category: crud
