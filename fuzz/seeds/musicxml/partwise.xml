<score-partwise><part-list><score-part id="a"><part-name>Vocal</part-name></score-part></part-list>
<part id="a"><measure number="1"><attributes><divisions>2</divisions><time><beats>3+2</beats><beat-type>8</beat-type></time>
<transpose><chromatic>-2</chromatic><octave-change>1</octave-change></transpose></attributes>
<barline><repeat direction="forward"/></barline><direction><sound segno="s"/></direction>
<note><pitch><step>C</step><alter>1</alter><octave>4</octave></pitch><duration>2</duration><tie type="start"/><lyric/></note>
<note><chord/><pitch><step>E</step><octave>4</octave></pitch><duration>2</duration><staff>1</staff></note>
<backup><duration>1</duration></backup><forward><duration>3</duration></forward><sound tocoda="c"/></measure>
<measure number="2"><barline><ending type="start" number="1,2"/></barline><note><grace/></note>
<note><pitch><step>G</step><octave>5</octave></pitch><duration>5</duration><tie type="stop"/></note>
<barline><ending type="stop"/><repeat direction="backward" times="3"/></barline><sound dalsegno="s"/></measure>
<measure><sound coda="c" fine="yes" dacapo="yes"/><note><pitch><step>A</step><octave>3</octave></pitch><duration>1</duration></note></measure>
</part></score-partwise>
