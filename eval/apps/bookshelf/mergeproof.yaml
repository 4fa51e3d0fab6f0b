version: 1
urls:
  - /books/1
