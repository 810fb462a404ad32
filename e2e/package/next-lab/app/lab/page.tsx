import { SlowCount } from "./slow-count";

export default function Page() {
  return <SlowCount page="first" ms={150} />;
}
