<?xml version='1.0' encoding='utf-8'?>
<event-sequence version="1">
  <object-state name="Table" form="box" size="1.4 0.9 0.7" fixed="true">
    <transform>1 0 0 0 0 1 0 0 0 0 1 0 0 0.45 0.6 1</transform>
  </object-state>
  <object-state name="Can" form="cylinder" size="0.064 0.13 0.064">
    <transform>0.92372 0 -0.38306 0 0 1 0 0 0.38306 0 0.92372 0 -0.2 0.965 0.46095 1</transform>
  </object-state>
  <object-state name="Block" form="box" size="0.045 0.05 0.045">
    <transform>0.92433 0 -0.38159 0 0 1 0 0 0.38159 0 0.92433 0 0.2 0.925 0.43153 1</transform>
  </object-state>
  <event timestamp="4.10999" type="grasp" confidence="0.966">
    <low-level>
      <joint-angle joint-id="r_thumb1">93.1017 -0.24057 0.94077 0.23892</joint-angle>
      <joint-angle joint-id="r_thumb2">3.51796 0.70711 0.35355 0.61237</joint-angle>
      <joint-angle joint-id="r_thumb3">3.72423 0.70711 0.35355 0.61237</joint-angle>
      <joint-angle joint-id="r_index1">10.77331 -0.77983 0.04591 0.62431</joint-angle>
      <joint-angle joint-id="r_index2">64.96195 0 0 1</joint-angle>
      <joint-angle joint-id="r_index3">21.10777 0 0 1</joint-angle>
      <joint-angle joint-id="r_middle1">25.90007 0.0324 -0.00745 0.99945</joint-angle>
      <joint-angle joint-id="r_middle2">36.77243 0 0 1</joint-angle>
      <joint-angle joint-id="r_middle3">33.57533 0 0 1</joint-angle>
      <joint-angle joint-id="r_ring1">23.29781 0.01067 -0.0022 0.99994</joint-angle>
      <joint-angle joint-id="r_ring2">30.61313 0 0 1</joint-angle>
      <joint-angle joint-id="r_ring3">16.53556 0 0 1</joint-angle>
      <joint-angle joint-id="r_pinky1">17.00409 0.21481 -0.03135 0.97615</joint-angle>
      <joint-angle joint-id="r_pinky2">24.80907 0 0 1</joint-angle>
      <joint-angle joint-id="r_pinky3">13.91714 0 0 1</joint-angle>
      <contact-point joint-id="sensor_r_palm">
        <object>Can</object>
        <pos>-0.22798 1.01284 0.44542</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb1">
        <object>Can</object>
        <pos>-0.21577 1.00574 0.4331</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb2">
        <object>Can</object>
        <pos>-0.19195 0.9931 0.42998</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb3">
        <object>Can</object>
        <pos>-0.18252 0.98808 0.43414</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb_tip">
        <object>Can</object>
        <pos>-0.17657 0.98268 0.43916</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_index1">
        <object>Can</object>
        <pos>-0.23045 1.00533 0.47077</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_index3">
        <object>Can</object>
        <pos>-0.19946 0.99498 0.49294</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_index_tip">
        <object>Can</object>
        <pos>-0.1979 0.99335 0.49288</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle1">
        <object>Can</object>
        <pos>-0.22843 0.97819 0.47563</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle2">
        <object>Can</object>
        <pos>-0.21058 0.96702 0.49115</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle3">
        <object>Can</object>
        <pos>-0.19186 0.95866 0.49189</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle_tip">
        <object>Can</object>
        <pos>-0.19035 0.95891 0.49146</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_ring2">
        <object>Can</object>
        <pos>-0.21612 0.94823 0.48859</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_ring3">
        <object>Can</object>
        <pos>-0.20659 0.94068 0.49226</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_ring_tip">
        <object>Can</object>
        <pos>-0.20092 0.93945 0.49293</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_pinky3">
        <object>Can</object>
        <pos>-0.22367 0.92577 0.48249</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_pinky_tip">
        <object>Can</object>
        <pos>-0.22194 0.92409 0.48424</pos>
      </contact-point>
      <object-ids>Can</object-ids>
      <hand-transform>0.94245 -0.25457 -0.21676 0 -0.16916 0.19614 -0.96588 0 0.2884 0.94695 0.14179 0 -0.27097 1.00377 0.37457 1</hand-transform>
      <hand-side>right</hand-side>
      <hand-length>0.18864</hand-length>
    </low-level>
    <high-level>
      <taxonomy>schlesinger</taxonomy>
      <category>cylindrical</category>
      <confidence>0.99503</confidence>
    </high-level>
    <high-level>
      <taxonomy>feix</taxonomy>
      <category>large-diameter</category>
      <confidence>0.64556</confidence>
    </high-level>
    <high-level>
      <taxonomy>cutkosky</taxonomy>
      <category>large-diameter</category>
      <confidence>0.65256</confidence>
    </high-level>
    <object-state name="Can" form="cylinder" size="0.064 0.13 0.064">
      <transform>0.92372 0 -0.38306 0 0 1 0 0 0.38306 0 0.92372 0 -0.2 0.965 0.46095 1</transform>
    </object-state>
    <demonstrator position="0 -0.00274 0" heading="0"/>
    <manner start="3.1" length="0.34981" arc="0.09202" approach="0.79346 -0.60551 0.06139" opening="0.14025" grip="0.06805"/>
  </event>
  <event timestamp="5.89086" type="release" confidence="1">
    <low-level>
      <joint-angle joint-id="r_thumb1">93.1017 -0.24057 0.94077 0.23892</joint-angle>
      <joint-angle joint-id="r_thumb2">3.51796 0.70711 0.35355 0.61237</joint-angle>
      <joint-angle joint-id="r_thumb3">3.72423 0.70711 0.35355 0.61237</joint-angle>
      <joint-angle joint-id="r_index1">10.77331 -0.77983 0.04591 0.62431</joint-angle>
      <joint-angle joint-id="r_index2">64.96195 0 0 1</joint-angle>
      <joint-angle joint-id="r_index3">21.10777 0 0 1</joint-angle>
      <joint-angle joint-id="r_middle1">25.90007 0.0324 -0.00745 0.99945</joint-angle>
      <joint-angle joint-id="r_middle2">36.77243 0 0 1</joint-angle>
      <joint-angle joint-id="r_middle3">33.57533 0 0 1</joint-angle>
      <joint-angle joint-id="r_ring1">23.29781 0.01067 -0.0022 0.99994</joint-angle>
      <joint-angle joint-id="r_ring2">30.61313 0 0 1</joint-angle>
      <joint-angle joint-id="r_ring3">16.53556 0 0 1</joint-angle>
      <joint-angle joint-id="r_pinky1">17.00409 0.21481 -0.03135 0.97615</joint-angle>
      <joint-angle joint-id="r_pinky2">24.80907 0 0 1</joint-angle>
      <joint-angle joint-id="r_pinky3">13.91714 0 0 1</joint-angle>
      <contact-point joint-id="sensor_r_palm">
        <object>Can</object>
        <pos>0.03921 1.013 0.42526</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb1">
        <object>Can</object>
        <pos>0.04697 1.00598 0.40994</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb2">
        <object>Can</object>
        <pos>0.06889 0.99345 0.39955</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb3">
        <object>Can</object>
        <pos>0.07858 0.98863 0.40055</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_thumb_tip">
        <object>Can</object>
        <pos>0.08625 0.98283 0.4036</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_index1">
        <object>Can</object>
        <pos>0.04367 1.00535 0.44845</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_index3">
        <object>Can</object>
        <pos>0.0803 0.99508 0.46197</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_index_tip">
        <object>Can</object>
        <pos>0.08198 0.99312 0.46139</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle1">
        <object>Can</object>
        <pos>0.0479 0.97826 0.45409</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle2">
        <object>Can</object>
        <pos>0.06962 0.96704 0.46342</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle3">
        <object>Can</object>
        <pos>0.08734 0.9587 0.4586</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_middle_tip">
        <object>Can</object>
        <pos>0.08897 0.95891 0.45754</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_ring2">
        <object>Can</object>
        <pos>0.06301 0.9496 0.46244</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_ring3">
        <object>Can</object>
        <pos>0.0736 0.94201 0.46321</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_ring_tip">
        <object>Can</object>
        <pos>0.07903 0.94081 0.46218</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_pinky3">
        <object>Can</object>
        <pos>0.05454 0.92608 0.45908</pos>
      </contact-point>
      <contact-point joint-id="sensor_r_pinky_tip">
        <object>Can</object>
        <pos>0.05672 0.9244 0.46021</pos>
      </contact-point>
      <object-ids>Can</object-ids>
      <hand-transform>0.83175 -0.25444 -0.4934 0 -0.45417 0.19923 -0.86835 0 0.31925 0.94634 0.05015 0 -0.02327 1.00418 0.37079 1</hand-transform>
      <hand-side>right</hand-side>
      <hand-length>0.18864</hand-length>
    </low-level>
    <high-level>
      <taxonomy>schlesinger</taxonomy>
      <category>cylindrical</category>
      <confidence>0.99503</confidence>
    </high-level>
    <high-level>
      <taxonomy>feix</taxonomy>
      <category>large-diameter</category>
      <confidence>0.64556</confidence>
    </high-level>
    <high-level>
      <taxonomy>cutkosky</taxonomy>
      <category>large-diameter</category>
      <confidence>0.65256</confidence>
    </high-level>
    <object-state name="Can" form="cylinder" size="0.064 0.13 0.064">
      <transform>0.76431 -0.0074 -0.6448 0 0.01702 0.99982 0.00869 0 0.64462 -0.01762 0.7643 0 0.06748 0.9656 0.43123 1</transform>
    </object-state>
    <demonstrator position="0 -0.00274 0" heading="0"/>
    <manner start="4.52333" length="0.32176" arc="0.38772" approach="0.60111 -0.79916 -0.00409"/>
    <placement onto="Table" offset="0.0964 -0.48219" beside="Block" direction="-1 -0.00227" gap="0.07074" turn="17.6"/>
  </event>
</event-sequence>
