export function isHtml(name: string): boolean {
  return /\.x?html?$/i.test(name);
}
