import { json } from "node:stream/consumers";
import { serveSite } from "../../support/site.js";

/** Serves one module at several paths, and collects what its pages report. */
export async function serveReportingSite(paths: string[], script: string) {
  const reports = new Map();
  const html = `<a id="link" href="/b">B</a> <form action="/b"></form>`;
  const pages = Object.fromEntries(paths.map((path) => [path, { script, html }]));
  const site = await serveSite(
    { ...pages, "/blank": "" },
    {
      async fallback(request, response) {
        if (request.url === "/download")
          return response.writeHead(200, { "content-disposition": "attachment" }).end("a,b");
        const report = request.url === "/report" && (await json(request).catch(() => {}));
        if (report) reports.set(report.id, report);
        response.writeHead(204).end();
      },
    },
  );
  return { ...site, reports: () => [...reports.values()].sort((a, b) => a.at - b.at) };
}
