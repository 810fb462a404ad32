/** This is no page of the router's, so going here loads a new document. */
export function GET() {
  const html = '<!doctype html><meta http-equiv="refresh" content="0; url=/lab">';
  return new Response(html, { headers: { "content-type": "text/html" } });
}
