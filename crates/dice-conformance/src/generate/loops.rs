//! Games on a few counters, whose states come back again and again.

use super::Generator;

/// Dice that move a counter. `N` is the other counter.
const MOVES: [&str; 9] = [
    "d[-1,1]",
    "d[-1,0,1,1]",
    "d[-2,1]",
    "d3-d3",
    "count((min(N,2))d3>=2)-1",
    "(let p=2d3; count(p=1)-count(p=3))",
    "(if d7<=N%3+2 then 1 else -1)",
    "max((N%2+1)d3)-2",
    "wins(2d3,d3)*2-1",
];

impl Generator {
    /// The text of a game on a board of this size. Each turn has some chance of ending it.
    pub fn looping_game(&mut self, size: usize) -> String {
        let ends = self.pick(&[
            ["1", "0", "2"],
            ["a", "b-9", "d2"],
            ["exact(a/2)", "d2+b", "0"],
            ["\"won\"", "\"lost\"", "tuple(a%2,\"off\")"],
        ]);
        let adds = !ends[0].starts_with('"');
        let [first, second] = [(); 2].map(|()| self.turn(size, adds, 2));
        let (luck, a, b) =
            (self.pick(&[2, 5, 20, 1000]), 1 + self.below(size - 1), self.below(size));
        let [won, lost, off] = ends;
        format!(
            "def f(a, b) = if a>={size} then {won} else if a<=0 then {lost} else if d{luck}=1 then {off} else {first}; \
             def g(a, b) = if d4=1 then {second} else f(a, b); f({a}, {b})"
        )
    }

    fn turn(&mut self, size: usize, adds: bool, depth: u32) -> String {
        let [x, y] =
            ["b", "a"].map(|other| self.pick(&MOVES).replace('N', &format!("abs({other})")));
        let call = self.pick(&["f", "f", "g"]);
        let Some(depth) = depth.checked_sub(1).filter(|_| self.below(3) > 0) else {
            let around = if adds { self.pick(&["", "", "", "1-", "-"]) } else { "" };
            return around.to_owned()
                + &self.pick(&[
                    format!("{call}(a+{x}, b)"),
                    format!("{call}(a+{x}, (b+{y})%{size})"),
                    format!("{call}(b+1, (a+{x})%{size})"),
                    format!("{call}(a, min({size}, max(0, b+{y})))"),
                ]);
        };
        let [one, other] = [(); 2].map(|()| self.turn(size, adds, depth));
        match self.below(10) {
            0 => format!("(if d3=1 then {one} else {other})"),
            1 => format!("(case d4+b when <=2 then {one} when 3..5 then {other} else f(a+1, 0))"),
            2 => format!("(let r=d4; if r>b then {one} else {call}(a+r-2, r))"),
            3 => format!(
                "(let p=2d3; let q=2d3; if max(p)>max(q) then {one} else f(a-wins(q, p), b))"
            ),
            4 => format!("(let (s, t)=tuple(d2, {x}); if s=1 then {one} else f(a+t, b))"),
            // A name that is rolled ahead of its `let`, which lies in a part that does not lead on.
            5 => format!(
                "(let p=2d3; if sum(p)=2 then {one} else f(a+(let q=2d3; wins(p, q)+(sum(q)>4))-1, b))"
            ),
            6 => format!(
                "(let p=2d3; if sum(p)=6 then {one} else f(a+(let t=d3; count(p>=t)*t+d2)%3-1, b))"
            ),
            7 => {
                format!("(let r=d4; let t=d2; given r<>t+b%2; if r>2 then {one} else f(a+r-t, b))")
            }
            8 => format!(
                "(let p=2d3; given sum(p)>2+b%2; let q=draw(1, p); if q=3 then {one} else f(a+wins(p, q)*2-1, b))"
            ),
            _ if adds => {
                format!("(if d3=1 then {}+f(a+1, b) else {one})", self.pick(&["1", "d2", "0.5"]))
            }
            _ => format!("(if a%2=0 and d2=1 then {one} else {other})"),
        }
    }
}
