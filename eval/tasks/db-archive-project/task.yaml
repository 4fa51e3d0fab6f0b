version: 1
app: ../../../examples/teamspace
category: database
heldOut: true
generators: [drizzle]
