import { ArrowRight, Coffee, Palette, Rocket } from 'lucide-react';
import { Link } from 'react-router-dom';
import { PromptCard } from '@/components/PromptCard';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Wheel } from '@/components/Wheel';
import { dinners } from '@/lib/choices';

const prompts = [
  {
    icon: Palette,
    title: 'Change this app',
    prompt: 'In my Welcome to Setherion app, make the wheel pick a film for tonight, in warm cinema colours.',
  },
  {
    icon: Rocket,
    title: 'Publish the change',
    prompt: 'Publish the newest version of my Welcome to Setherion app, and give me its address.',
  },
  {
    icon: Coffee,
    title: 'Start your own',
    prompt: 'Use Setherion to make a site for my café, with a menu, opening hours and how to find us.',
  },
];

export default function Home() {
  return (
    <>
      <section className="grid items-center gap-12 md:grid-cols-[3fr_2fr]">
        <div>
          <Badge variant="outline" className="gap-2 bg-card px-3 py-1 text-sm">
            <span className="size-2 rounded-full bg-chart-2" />
            Your first app is live
          </Badge>
          <h1 className="mt-5 text-5xl font-semibold tracking-tight lg:text-7xl">
            Ask for an app.
            <span className="block text-primary">Get a link.</span>
          </h1>
          <p className="mt-5 max-w-md text-lg text-pretty text-muted-foreground">
            Tell your assistant what you want, and Setherion builds and hosts it. This little app settles what’s for
            dinner, and it is yours to change.
          </p>
          <Button asChild size="lg" className="mt-7">
            <Link to="/spin">
              Try the dinner wheel <ArrowRight />
            </Link>
          </Button>
        </div>
        <Link to="/spin" className="hidden rounded-full md:block">
          <Wheel choices={dinners} />
        </Link>
      </section>
      <section className="mt-16">
        <h2 className="text-2xl font-semibold tracking-tight">What to ask next</h2>
        <p className="mt-1 text-muted-foreground">Connect your assistant to Setherion, then send it one of these.</p>
        <div className="mt-6 grid gap-4 md:grid-cols-3">
          {prompts.map((prompt) => (
            <PromptCard key={prompt.title} {...prompt} />
          ))}
        </div>
      </section>
    </>
  );
}
