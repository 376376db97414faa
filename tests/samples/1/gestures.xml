<gestures version="1">
  <gesture symbol="star" like="cheer"/>
  <gesture symbol="k" name="knock" parameters="size" parts="right-arm head">
    <prototype style="0" clip="arm.bvh" keys="0.4 0.9"/>
    <prototype style="1" clip="arm.bvh" keys="0.5 0.8"/>
  </gesture>
</gestures>
