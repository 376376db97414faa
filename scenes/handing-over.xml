<scene version="1">
  <!-- A can goes from one hand to the other, and then to somebody else, who needs no plan to take it. -->
  <character name="Host"/>
  <character name="Guest" height="1.66" position="-1.3 0 -0.6" heading="70"/>
  <object name="Table" box="1.2 0.9 0.7" position="0 0.45 0.6" fixed="true"/>
  <object name="Can" cylinder="0.032 0.13" mass="0.3" position="-0.15 0 0.42" on="Table"/>
  <run plan="switch-hands" character="Host"><param name="object">Can</param></run>
  <run plan="hand-over" character="Host"><param name="object">Can</param><param name="to">Guest</param></run>
</scene>
