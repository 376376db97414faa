<rig version="1">
  <joint name="HumanoidRoot" bone="Hips"/>
  <joint name="vl5" bone="Spine"/>
  <joint name="vc7" bone=""/>
</rig>
