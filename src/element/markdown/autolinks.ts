// Turns bare web and mail addresses into links, as GitHub does, once this module has been loaded.
import { LinkifyIt } from "linkify-it";
import { parser } from "./parser.js";

const LONGEST_ADDRESS = 2_000;

parser.linkify = new LinkifyIt()
  .add("//", null)
  .add("ftp:", null)
  .add("www.", {
    validate(text, start, linkify) {
      const address = `//${text.slice(start, start + LONGEST_ADDRESS)}`;
      return Math.max(0, linkify.testSchemaAt(address, "http:", 0) - "//".length);
    },
    normalize(match) {
      match.url = `http://${match.url}`;
    },
  });
parser.set({ linkify: true });
