<plan version="1">
  <name>play-clip</name>
  <description>Play a clip. With loop set to true, it goes on under the plans that follow.</description>
  <variable name="clip" required="true"/>
  <behavior type="Play">
    <param name="clip">$CLIP</param>
    <param name="animation">$ANIMATION</param>
    <param name="seat">$SEAT</param>
    <param name="loop">$LOOP</param>
  </behavior>
</plan>
