<scene version="1">
  <!-- The cook serves a drink and puts a pot on. The guest tidies the floor meanwhile, and then drinks and sits. -->
  <plans folder="kitchen"/>
  <character name="Cook" color="#f2efe6" position="-0.6 0 -0.2" heading="200"/>
  <character name="Guest" color="#b5532f" height="1.66" build="0.3" position="2.4 0 1.8" heading="230"/>
  <object name="Wall" box="5.4 2.3 0.1" position="0.8 1.15 -1.87" color="#e9dfcc" fixed="true"/>
  <object name="Cupboard" urdf="cupboard.urdf" position="-1.2 0 -1.6"/>
  <object name="Units" box="1.96 0.86 0.46" position="0.7 0.43 -1.57" color="#6f8f92" fixed="true"/>
  <object name="Worktop" box="2 0.04 0.5" position="0.7 0.88 -1.55" color="#c9a677" fixed="true"/>
  <object name="Tiles" box="2 0.55 0.02" position="0.7 1.175 -1.81" color="#f7f7f4" fixed="true"/>
  <object name="Hob" box="0.56 0.02 0.4" position="1.1 0.91 -1.55" color="#25272b" fixed="true"/>
  <object name="Switch" urdf="button.urdf" position="1.52 0.9 -1.42"/>
  <object name="Shelf" box="2 0.04 0.24" position="0.7 1.62 -1.7" color="#c9a677" fixed="true"/>
  <object name="Base" box="1.3 0.86 0.5" position="0.2 0.43 0.55" color="#6f8f92" fixed="true"/>
  <object name="Island" box="1.4 0.04 0.6" position="0.2 0.88 0.55" color="#c9a677" fixed="true"/>
  <object name="Stool" box="0.38 0.45 0.34" position="2.6 0.225 -0.6" heading="-50" color="#c9a677" fixed="true"/>
  <object name="Bottle" annotation="bottle.xml" position="-1.25 1.13 -1.49" on="Cupboard/shelf-3"/>
  <object name="Mug" annotation="mug.xml" position="0.1 0 0.38" heading="180" on="Island"/>
  <object name="Pot" cylinder="0.115 0.15" mass="3" color="#c5c9ce" position="0.3 0 -1.47" on="Worktop"/>
  <object name="Can" cylinder="0.032 0.13" mass="0.3" color="#e0a526" position="1.5 0 1.5" on="floor"/>
  <run plan="cook" character="Cook"/>
  <run plan="guest" character="Guest"/>
</scene>
