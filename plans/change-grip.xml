<plan version="1">
  <name>change-grip</name>
  <description>Set down what a hand holds, and pick it up by another port or with another grasptype. Also takes hand and onto.</description>
  <behavior type="Regrip">
    <param name="port">$PORT</param>
    <param name="grasp-type">$GRASPTYPE</param>
    <param name="onto">$ONTO</param>
  </behavior>
</plan>
