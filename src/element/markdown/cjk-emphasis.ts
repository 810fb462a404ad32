// CommonMark ends emphasis after punctuation only if a space follows. Chinese, Japanese and Korean
// put none there, so `**注意：**这是` would keep its asterisks.
import cjkFriendly from "markdown-it-cjk-friendly";
import { parser } from "./parser.js";

parser.use(cjkFriendly);
