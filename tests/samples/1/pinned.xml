<pinned-grasp version="1">
  <grasp-type>schlesinger:cylindrical</grasp-type>
  <hand>RightHand</hand>
  <!-- In the model's units and axes: the grasp's middle, then where the fingers point and the palm faces. -->
  <position>-0.025557 0.05945 0.0092518</position>
  <fingers>-0.2266 -0.1047 0.9684</fingers>
  <palm>0.9342 -0.3047 0.1856</palm>
  <!-- The same point from the wrist, in hand lengths: toward the fingers, the thumb, and out of the palm. -->
  <in-hand>0.6325 0.0165 0.1919</in-hand>
  <hand-length>0.1888</hand-length>
  <touches>palm thumb2 thumb3 index1 index3 middle1 middle2 middle3 ring2 ring3 pinky3</touches>
  <!-- Degrees. The digits that touch close from a little wider than this until their skin stops them. -->
  <posture>
    <joint name="thumb1" opposition="92.1" flexion="-31.1" twist="10.9"/>
    <joint name="thumb2" spread="0" flexion="2.3"/>
    <joint name="thumb3" flexion="3"/>
    <joint name="index1" spread="2.4" flexion="0.9"/>
    <joint name="index2" flexion="59.7"/>
    <joint name="index3" flexion="13.8"/>
    <joint name="middle1" spread="0" flexion="24.9"/>
    <joint name="middle2" flexion="25.6"/>
    <joint name="middle3" flexion="38.6"/>
    <joint name="ring1" spread="-0.4" flexion="24.3"/>
    <joint name="ring2" flexion="23.8"/>
    <joint name="ring3" flexion="12.9"/>
    <joint name="pinky1" spread="-1.7" flexion="19.3"/>
    <joint name="pinky2" flexion="21.7"/>
    <joint name="pinky3" flexion="11.6"/>
  </posture>
</pinned-grasp>
