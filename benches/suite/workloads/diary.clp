;;; diary.play, for CLIPS 6.4. The choice of action is a rule on a token that lasts for one cycle.

(defglobal ?*size* = 0 ?*n-nod* = 0 ?*n-greet* = 0 ?*n-faces* = 0 ?*n-checksum* = 0)

(deftemplate met (slot day) (slot who))
(deftemplate familiar (slot who))
(deftemplate fond (slot day) (slot who))
(deftemplate caller (slot who))

(defrule recognise (declare (salience 2))
  (met (day ?day) (who ?who)) (met (who ?who) (day ?before&:(< ?before ?day)))
  => (assert (familiar (who ?who))))
(defrule cherish (declare (salience 2)) (met (day ?day) (who ?who)) (familiar (who ?who))
  => (assert (fond (day ?day) (who ?who))))

(defrule greet (declare (salience 1)) ?c <- (caller (who ?who)) (familiar (who ?who))
  => (retract ?c) (bind ?*n-greet* (+ ?*n-greet* 1)))
(defrule nod ?c <- (caller)
  => (retract ?c) (bind ?*n-nod* (+ ?*n-nod* 1)))

(deffunction setup (?n) (reset) (bind ?*size* ?n))
(deffunction cycles (?k)
  (loop-for-count (?day 0 (- ?k 1))
    (bind ?who (mod (mod (* (+ ?day 309017) (+ ?day 309017)) 1000003) (div ?*size* 4)))
    (if (> ?day 0) then (assert (met (day ?day) (who ?who))))
    (if (< ?day (- ?k 1)) then (assert (caller (who ?who))))
    (run))
  (do-for-all-facts ((?f familiar)) TRUE (bind ?*n-faces* (+ ?*n-faces* 1)))
  (do-for-all-facts ((?f fond)) TRUE (bind ?*n-checksum* (+ ?*n-checksum* ?f:day (* 7 ?f:who)))))
