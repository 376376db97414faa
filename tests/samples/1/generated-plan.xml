<plan version="1">
  <name>plan</name>
  <description>Put Can on Table, beside Block.</description>
  <variable name="can" default="Can"/>
  <variable name="table" default="Table"/>
  <variable name="block" default="Block"/>
  <call plan="grasp-object">
    <param name="object">$CAN</param>
    <param name="prefer-hand">RightHand</param>
    <param name="prefer-type">schlesinger:cylindrical</param>
    <param name="prefer-approach">0.75 -0.61 -0.26</param>
    <param name="prefer-fingers">0.54 -0.2 0.82</param>
    <param name="prefer-palm">0.78 -0.25 -0.57</param>
    <param name="prefer-point">-0.05 0.1 0.41</param>
    <param name="prefer-in-hand">0.59 0.01 0.25</param>
    <param name="prefer-heading">46</param>
    <param name="prefer-posture">
      thumb1.opposition=90 thumb1.flexion=-28 thumb1.twist=0 thumb2.spread=0 thumb2.flexion=4
      thumb3.flexion=4 index1.spread=8 index1.flexion=7 index2.flexion=65 index3.flexion=21
      middle1.spread=-1 middle1.flexion=26 middle2.flexion=37 middle3.flexion=34 ring1.spread=0
      ring1.flexion=23 ring2.flexion=31 ring3.flexion=17 pinky1.spread=-4 pinky1.flexion=17
      pinky2.flexion=25 pinky3.flexion=14
    </param>
    <param name="tempo">1.25</param>
    <param name="arc">0.09</param>
    <param name="opening">0.072</param>
  </call>
  <call plan="put-down">
    <param name="onto">$TABLE</param>
    <param name="beside">$BLOCK</param>
    <param name="offset">0.096 -0.482</param>
    <param name="direction">-1 -0.002</param>
    <param name="gap">0.071</param>
    <param name="turn">18</param>
    <param name="tempo">0.78</param>
    <param name="arc">0.39</param>
  </call>
  <behavior type="Rest"/>
</plan>
