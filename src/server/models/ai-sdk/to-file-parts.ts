// Files are where versions 3 and 4 of the AI SDK's prompt format differ.
import { PDF_TYPE } from "../../../protocol/files.js";
import { documentName, type Piece } from "../file-content.js";
import type { PromptPart, ResultPart, SpecificationVersion } from "./prompt-message.js";

export function toUserPart(piece: Piece, version: SpecificationVersion): PromptPart & ResultPart {
  if (piece.type === "text") return piece;
  const { mediaType, data } = piece;
  const filename = mediaType === PDF_TYPE ? documentName(piece) : undefined;
  return {
    type: "file",
    mediaType,
    filename,
    data: version === "v3" ? data : { type: "data", data },
  };
}

export function toResultPart(piece: Piece, version: SpecificationVersion): ResultPart {
  if (piece.type === "text" || version === "v4") return toUserPart(piece, version);
  const { mediaType, data } = piece;
  if (mediaType !== PDF_TYPE) return { type: "image-data", mediaType, data };
  return { type: "file-data", mediaType, data, filename: documentName(piece) };
}
