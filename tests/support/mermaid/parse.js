// Reads a JSON list of diagrams, and prints for each Mermaid's complaint, or null.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const complaints = [];
for (const diagram of JSON.parse(readFileSync(0, "utf8"))) {
  complaints.push(await mermaid.parse(diagram).then(() => null, (error) => String(error)));
}
console.log(JSON.stringify(complaints));
