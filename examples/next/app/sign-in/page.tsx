import { signIn } from "@/lib/actions";
import { USERS } from "@/lib/database";

const ABILITIES = {
  admin: "Changes contacts, and reads the audit log",
  viewer: "Looks things up, and changes nothing",
};

export default function SignInPage() {
  return (
    <main className="sign-in card">
      <h1 className="brand">Harbor CRM</h1>
      <p className="muted">Each role has an assistant of its own.</p>
      {USERS.map(({ id, role }) => (
        <form key={id} action={signIn.bind(null, id)}>
          <button type="submit" className="account">
            <strong>Sign in as {role}</strong>
            <span className="muted">{ABILITIES[role]}</span>
          </button>
        </form>
      ))}
    </main>
  );
}
