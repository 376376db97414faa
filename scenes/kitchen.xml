<scene version="1">
  <!-- The cook serves a drink from the cupboard. The guest tidies the floor meanwhile, and then drinks and sits down. -->
  <plans folder="kitchen"/>
  <character name="Cook" position="-0.6 0 -0.2" heading="200"/>
  <character name="Guest" height="1.66" build="0.3" position="2.4 0 1.8" heading="230"/>
  <object name="Cupboard" urdf="cupboard.urdf" position="-1.2 0 -1.6"/>
  <object name="Worktop" box="2 0.9 0.5" position="0.7 0.45 -1.55" fixed="true"/>
  <object name="Island" box="1.4 0.9 0.6" position="0.2 0.45 0.55" fixed="true"/>
  <object name="Stool" box="0.38 0.45 0.34" position="2.6 0.225 -0.6" heading="-50" fixed="true"/>
  <object name="Bottle" annotation="bottle.xml" position="-1.25 1.13 -1.49" on="Cupboard/shelf-3"/>
  <object name="Mug" annotation="mug.xml" position="0.1 0 0.38" heading="180" on="Island"/>
  <object name="Can" cylinder="0.032 0.13" mass="0.3" position="1.5 0 1.5" on="floor"/>
  <run plan="cook" character="Cook"/>
  <run plan="guest" character="Guest"/>
</scene>
