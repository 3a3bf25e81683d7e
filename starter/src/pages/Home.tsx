import { Sparkles } from 'lucide-react';

export default function Home() {
  return (
    <main className="grid min-h-dvh place-items-center bg-radial-[circle_at_50%_0%] from-primary/15 to-transparent to-70% px-6 py-16">
      <div className="max-w-xl text-center">
        <div className="mx-auto grid size-16 place-items-center rounded-2xl bg-primary text-primary-foreground shadow-xl shadow-primary/25">
          <Sparkles className="size-8" />
        </div>
        <h1 className="mt-8 text-4xl font-semibold tracking-tight text-balance sm:text-6xl">Ready for your idea</h1>
        <p className="mt-5 text-lg text-balance text-muted-foreground">
          Tell your assistant what this app should do and who it is for. It will take shape right here.
        </p>
      </div>
    </main>
  );
}
