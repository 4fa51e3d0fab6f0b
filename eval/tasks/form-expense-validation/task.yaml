version: 1
app: ../../apps/pocket
category: forms
