import { SlowCount } from "../slow-count";

export default function Page() {
  return <SlowCount page="slow" ms={2_500} />;
}
