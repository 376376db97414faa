<scene version="1">
  <!-- Four tools, whose grips are found from their shapes: mark a board, cut at the mark, drive a nail and turn a screw. -->
  <character name="Joiner" color="#6b7a4a"/>
  <object name="Bench" box="1.8 0.9 0.7" position="0 0.45 0.6" color="#c9a677" fixed="true"/>
  <object name="Board" box="0.2 0.05 0.12" position="0 0.925 0.5" color="#e3c794" fixed="true"/>
  <object name="Nail" cylinder="0.005 0.025" position="-0.06 0.9625 0.5" color="#9aa0a8" fixed="true"/>
  <object name="Screw" cylinder="0.006 0.008" position="0.07 0.954 0.47" color="#c9a23a" fixed="true"/>
  <object name="Pen" annotation="pen.xml" position="-0.2 0 0.33" heading="-80" on="Bench"/>
  <object name="Knife" annotation="knife.xml" position="-0.42 0 0.62" heading="70" on="Bench"/>
  <object name="Hammer" annotation="hammer.xml" position="-0.48 0 0.42" heading="85" on="Bench"/>
  <object name="Screwdriver" annotation="screwdriver.xml" position="0.33 0 0.4" heading="100" on="Bench"/>
  <run plan="draw">
    <param name="object">Pen</param>
    <param name="at">Board</param>
    <param name="position">0.01 0 0.5</param>
    <param name="path">0 -0.04 0 0.04 / -0.015 0 0.015 0</param>
  </run>
  <run plan="put-down"/>
  <run plan="cut">
    <param name="object">Knife</param>
    <param name="at">Board</param>
    <param name="position">0.02 0 0.5</param>
  </run>
  <run plan="put-down"/>
  <run plan="strike"><param name="object">Hammer</param><param name="at">Nail</param></run>
  <run plan="put-down"/>
  <run plan="turn">
    <param name="object">Screwdriver</param>
    <param name="at">Screw</param>
    <param name="angle">180</param>
  </run>
  <run plan="put-down"/>
</scene>
