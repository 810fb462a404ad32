export default function NotFound() {
  return <h1>There is no such contact</h1>;
}
