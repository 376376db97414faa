<plan version="1">
  <name>guest</name>
  <for-each objects="Can*" on="floor">
    <call plan="pick-and-place"><param name="onto">Island</param></call>
  </for-each>
  <behavior type="Walk"><param name="position">1.7 0 -0.3</param><param name="heading">-90</param></behavior>
  <call plan="point-at"><param name="at">Mug</param></call>
  <call plan="look-at"><param name="at">Cook</param></call>
  <await signal="served"/>
  <call plan="drink"/>
  <call plan="sit-down"><param name="seat">Stool</param></call>
</plan>
