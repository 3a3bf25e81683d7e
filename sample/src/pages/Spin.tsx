import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import { ChoiceList } from '@/components/ChoiceList';
import { Button } from '@/components/ui/button';
import { Wheel } from '@/components/Wheel';
import { useChoices } from '@/lib/choices';

export default function Spin() {
  const [choices, setChoices] = useChoices();
  const [rotation, setRotation] = useState(0);
  const [spinning, setSpinning] = useState(false);
  const [winner, setWinner] = useState('');

  function spin() {
    const index = Math.floor(Math.random() * choices.length);
    const turns = Math.ceil(rotation / 360) + 5;
    setRotation(360 * (turns - index / choices.length));
    setWinner(choices[index]);
    setSpinning(true);
  }

  function change(next: string[]) {
    setChoices(next);
    setWinner('');
  }

  function status() {
    if (spinning) return 'Round it goes…';
    if (winner) return <strong className="font-semibold text-primary">{winner} it is!</strong>;
    return choices.length < 2 ? 'Add at least two dishes to spin.' : 'Let the wheel decide.';
  }

  return (
    <>
      <h1 className="text-center text-4xl font-semibold tracking-tight md:text-5xl">What’s for dinner?</h1>
      <p role="status" className="mt-3 text-center text-xl text-muted-foreground">
        {status()}
      </p>
      <div className="mt-8 grid items-center gap-10 md:mt-12 md:grid-cols-2">
        <div className="text-center">
          <Wheel choices={choices} rotation={rotation} onStop={() => setSpinning(false)} />
          <Button size="lg" className="mt-7" disabled={spinning || choices.length < 2} onClick={spin}>
            <RotateCw /> Spin the wheel
          </Button>
        </div>
        <ChoiceList choices={choices} disabled={spinning} onChange={change} />
      </div>
    </>
  );
}
