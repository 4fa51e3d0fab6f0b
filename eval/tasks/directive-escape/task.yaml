version: 1
app: ../../../examples/teamspace
category: canvas-and-directives
