import logo from '../logo.svg';

export function Brand() {
  return (
    <span className="flex items-center gap-2.5 text-lg font-semibold tracking-tight">
      <img src={logo} alt="" className="size-8" />
      Setherion
    </span>
  );
}
