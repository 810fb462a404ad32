import { SlowCount } from "../slow-count";

export default function Page() {
  return <SlowCount page="streamed" ms={2_500} />;
}
