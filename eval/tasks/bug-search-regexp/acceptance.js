export default async function ({ api }) {
  for (const [text, ids] of [['c++', [6]], ['.', [1, 2]], ['(', []], ['\\', []], ['AUSTEN', [7]], ['', [1, 2, 3, 4, 5, 6, 7]]]) {
    await api(`GET /api/books?q=${encodeURIComponent(text)}`, { json: ids.map((id) => ({ id })) })
  }
}
