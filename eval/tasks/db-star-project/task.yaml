version: 1
app: ../../../examples/teamspace
category: database
generators: [drizzle]
