import type { Transcript } from "../../protocol/console.js";
import type { DescribedFile } from "../files/file-store.js";
import type { Turn } from "./turn.js";

/** What a reader may reach. With a tenant, that tenant's conversations and their files, and nothing else. */
export interface Access {
  tenant?: string;
}

export type ConversationRecord = Transcript<unknown>["conversation"];

export interface TurnOutline {
  id: string;
  position: number;
  /** Its size as it is stored. */
  bytes: number;
  /** The id of the turn that took its place. */
  replacedBy?: string;
}

export interface FileRecord {
  file: DescribedFile;
  conversationId?: string;
}

/** Reads what is stored of any user, for the console and for exports. Lists come a page at a time. */
export interface Records {
  findConversation(id: string, access: Access): Promise<ConversationRecord | undefined>;
  /** By id, from the one after `afterId`. */
  listConversationsOf(
    owner: string,
    access: Access,
    afterId: string,
  ): Promise<ConversationRecord[]>;
  /** The id that is stored beside any of the owner's conversations. */
  findUserId(owner: string, access: Access): Promise<string | undefined>;
  /** All of a conversation's turns in the order in which they were sent, the replaced ones too. */
  outlineTurns(conversationId: string): Promise<TurnOutline[]>;
  readTurn(id: string): Promise<Turn | undefined>;
  findFileOf(owner: string, access: Access, id: string): Promise<FileRecord | undefined>;
  /** By id, from the one after `afterId`. */
  listFilesOf(owner: string, access: Access, afterId: string): Promise<FileRecord[]>;
  /** The hashes of the catalogs that the owner's pages have sent. */
  listCatalogsOf(owner: string): Promise<string[]>;
  countRecordsOf(owner: string, access: Access): Promise<{ conversations: number; files: number }>;
  /** By key, those of the counters that exist, each with the limit that it was last counted against. */
  readBudgets(keys: string[]): Promise<Map<string, { used: number; limit: number }>>;
}
