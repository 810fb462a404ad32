const TIME = /^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3]):?[0-5]\d)?$/i;
const HOSTNAME = /^(?=.{1,253}$)((?!-)[a-z\d-]{1,63}(?<!-)(\.|$))+$/i;

/** `new Date` alone would take "1" for a date, and February 30 for a day in March. */
export function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
}

/** The formats that are enforced, each with an example for the error. Any other is only a hint. */
export const FORMATS: Record<string, [example: string, test: (text: string) => boolean]> = {
  date: ["2030-01-31", isDate],
  time: ["14:30:00Z", (text) => TIME.test(text)],
  "date-time": [
    "2030-01-31T14:30:00Z",
    (text) =>
      isDate(text.slice(0, 10)) && /^t$/i.test(text.charAt(10)) && TIME.test(text.slice(11)),
  ],
  duration: [
    "P1DT2H",
    (text) =>
      /^P(?!$)(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$/.test(text),
  ],
  email: [
    "name@example.com",
    (text) => HOSTNAME.test(/^[\w!#$%&'*+/=?^`{|}~.-]+@(.+)$/.exec(text)?.[1] ?? ""),
  ],
  hostname: ["example.com", (text) => HOSTNAME.test(text)],
  ipv4: ["192.0.2.1", (text) => /^((25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.(?!$)|$)){4}$/.test(text)],
  ipv6: ["2001:db8::1", (text) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`)],
  uri: ["https://example.com/a", (text) => !/\s/.test(text) && URL.canParse(text)],
  uuid: [
    "123e4567-e89b-42d3-a456-426614174000",
    (text) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text),
  ],
};
