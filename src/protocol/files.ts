/** Stands for a stored file: in a message, and in a result's JSON where the file was. */
export type FilePart = {
  type: "file";
  id: string;
  name: string;
  /** By what its bytes are. */
  mediaType: string;
  size: number;
};

/** A file that a handler returned, and that the user can't get. */
export interface UnsavedFile {
  name: string;
  code: string;
  message: string;
}

/** What a page should know before it uploads. */
export interface FileRules {
  fileBytes: number;
  filesPerMessage: number;
  /** The types of images and documents that the model is expected to take. All take text. */
  modelSees: string[];
}

/**
 * Describes the body of an upload or a download, as a query string with `name` and `type`. An
 * upload also has `for`. Names stay out of addresses, which proxies log.
 */
export const FILE_HEADER = "pagehand-file";

/** A message takes only what a model can read. A result takes any file, and keeps it as it is. */
export type FilePurpose = "message" | "result";

/** The only kinds that are safe to show inline. SVG can hold scripts. */
export const IMAGE_TYPES: readonly string[] = [
  "image/png",
  "image/jpeg",
  "image/gif",
  "image/webp",
];

export const PDF_TYPE = "application/pdf";

export const FILES_PER_RESULT = 100;
