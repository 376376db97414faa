<scene version="1">
  <!-- Sitting down, reaching from the seat, and getting up with what was taken. -->
  <character name="Body" position="0.6 0 1.4" heading="200"/>
  <object name="Stool" box="0.38 0.46 0.34" position="0 0.23 0" fixed="true"/>
  <object name="Table" cylinder="0.16 0.62" position="-0.5 0.31 0.25" fixed="true"/>
  <object name="Can" cylinder="0.032 0.13" mass="0.3" position="-0.44 0 0.25" on="Table"/>
  <run plan="sit-down"><param name="seat">Stool</param></run>
  <run plan="pick-up"><param name="object">Can</param></run>
  <run plan="stand-up"/>
</scene>
