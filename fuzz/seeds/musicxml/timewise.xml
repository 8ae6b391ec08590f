<score-timewise><measure number="1"><part id="a"><note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration></note>
<note><pitch><step>D</step><octave>4</octave></pitch><duration>1</duration></note></part><part id="b"/></measure></score-timewise>
